"""The recipes behind `gate train`. Modules that import torch need the `train` extra."""
