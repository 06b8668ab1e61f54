<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.backstop</groupId>
    <artifactId>backstop-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>demo-example</artifactId>
  <name>Backstop demo</name>
  <description>The demo and the code shown in the docs.</description>

  <properties>
    <automatic.module.name>dev.backstop.examples</automatic.module.name>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <japicmp.skip>true</japicmp.skip>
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
      <groupId>org.jdbi</groupId>
      <artifactId>jdbi3-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.backstop</groupId>
      <artifactId>kafka-adapter</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.backstop</groupId>
      <artifactId>sqs-adapter</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.backstop</groupId>
      <artifactId>testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>org.elasticmq</groupId>
      <artifactId>elasticmq-rest-sqs_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
  </dependencies>
</project>
