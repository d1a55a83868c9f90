#!/usr/bin/env python
from reviewapp.runtime.command_line import main

if __name__ == "__main__":
    main()
