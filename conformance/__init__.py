"""The judge: a reference model, traces, lockstep replay and the fuzzer."""
