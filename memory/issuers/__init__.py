"""Who a filing is from: issuers and their names."""
