<?xml version="1.0" encoding="UTF-8"?>
<!-- The archive of a program: its launcher, its jars, and a directory for the user's. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>bin</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>${project.basedir}/../packaging/launcher</source>
      <outputDirectory>bin</outputDirectory>
      <destName>${project.artifactId}</destName>
      <fileMode>0755</fileMode>
      <lineEnding>lf</lineEnding>
    </file>
    <file>
      <source>${project.basedir}/src/main/archive/launcher.conf</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
      <lineEnding>lf</lineEnding>
    </file>
    <file>
      <source>${project.basedir}/../packaging/ext.txt</source>
      <outputDirectory>ext</outputDirectory>
      <destName>README.txt</destName>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.basedir}/../LICENSE</source>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <!-- With the group, since two libraries may both be called annotations. -->
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}-${artifact.version}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </dependencySet>
  </dependencySets>
</assembly>
