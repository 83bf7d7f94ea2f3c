"""Every setting of a build. This package holds values only, so editing it reruns a step only through them."""
