"""The parts of compare-builds."""
