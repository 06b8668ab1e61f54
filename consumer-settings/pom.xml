<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.backstop</groupId>
    <artifactId>backstop-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>consumer-settings</artifactId>
  <name>Backstop consumer settings</name>
  <description>The settings that the consumer service and the Spring Boot starter share.</description>

  <properties>
    <automatic.module.name>dev.backstop.settings</automatic.module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.backstop</groupId>
      <artifactId>consumer-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.backstop</groupId>
      <artifactId>idempotency-store</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.backstop</groupId>
      <artifactId>kafka-adapter</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.backstop</groupId>
      <artifactId>sqs-adapter</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
