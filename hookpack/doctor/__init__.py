"""Whether every hook here, hand-written ones too, will really run on this machine."""
