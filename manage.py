#!/usr/bin/env python
from commonbrain.cli import main

if __name__ == "__main__":
    main()
