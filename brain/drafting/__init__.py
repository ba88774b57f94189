"""The background model, which the operator may set. Whatever it writes is only ever a proposal."""
