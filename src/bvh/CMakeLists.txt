raywalk_layer(PUBLIC raywalk_pack)
