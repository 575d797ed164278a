raywalk_layer(PUBLIC raywalk_core)
