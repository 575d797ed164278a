raywalk_layer(PUBLIC raywalk_image)
