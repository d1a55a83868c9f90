#!/usr/bin/env python
from reviewapp.cli.main import main

if __name__ == "__main__":
    main()
