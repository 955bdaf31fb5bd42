"""The systems that need PyTorch. Nothing imports these modules until one of them is asked for."""
