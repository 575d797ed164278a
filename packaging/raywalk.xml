<?xml version="1.0" encoding="UTF-8"?>
<!-- The types in raywalk.desktop that shared-mime-info 2.2 does not know. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/vnd.collada+xml">
    <comment>Collada model</comment>
    <glob pattern="*.dae"/>
    <glob pattern="*.zae"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/x-ifc">
    <comment>IFC building model</comment>
    <glob pattern="*.ifc"/>
    <glob pattern="*.ifczip"/>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
</mime-info>
