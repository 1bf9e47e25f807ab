title: demo, with model-labelled stand-ins
