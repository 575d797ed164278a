raywalk_layer(PUBLIC raywalk_render)
