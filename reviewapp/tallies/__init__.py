"""The figures that dashboards count, kept up to date as documents are read and decided."""
