"""The local page of `foldwise app`. Not public: its routes serve that page alone."""
