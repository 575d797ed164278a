raywalk_layer(PUBLIC raywalk_scene)
