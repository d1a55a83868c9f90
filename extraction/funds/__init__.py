"""Fund prospectuses (US Form N-1A) and key information documents (UCITS KIIDs and PRIIPs KIDs)."""
