"""What the tests of the binary and the tests in the guest share."""
