"""What all art shares on its way to a screen: colours, sampling, scaling and frames."""
