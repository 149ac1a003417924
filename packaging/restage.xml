<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-restage">
    <comment>Restage project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="restage"/>
    <glob pattern="*.restage"/>
  </mime-type>
</mime-info>
