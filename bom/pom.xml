<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Not the root pom: importing this BOM would import its third-party versions too. -->
  <parent>
    <groupId>dev.backstop</groupId>
    <artifactId>backstop-packaging</artifactId>
    <version>0.2.0</version>
    <relativePath>../packaging/pom.xml</relativePath>
  </parent>

  <artifactId>backstop-bom</artifactId>
  <packaging>pom</packaging>
  <name>Backstop BOM</name>
  <description>One version for all Backstop modules.</description>
  <url>${project.scm.url}</url>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.backstop</groupId>
        <artifactId>consumer-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backstop</groupId>
        <artifactId>kafka-adapter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backstop</groupId>
        <artifactId>sqs-adapter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backstop</groupId>
        <artifactId>idempotency-store</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backstop</groupId>
        <artifactId>testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backstop</groupId>
        <artifactId>redrive-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backstop</groupId>
        <artifactId>consumer-settings</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backstop</groupId>
        <artifactId>consumer-service</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backstop</groupId>
        <artifactId>spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
