"""Who a filing is from: issuers, their names, and what was approved for them."""
