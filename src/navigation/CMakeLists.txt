raywalk_layer(PUBLIC raywalk_cpu)
