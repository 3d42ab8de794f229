"""What we keep on the operator's disk: secrets and history. All else travels with the stack."""
