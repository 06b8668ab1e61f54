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

  <artifactId>idempotency-store</artifactId>
  <name>Backstop PostgreSQL store</name>
  <description>The inbox, parked messages and dead letters in PostgreSQL.</description>

  <properties>
    <automatic.module.name>dev.backstop.postgres</automatic.module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.backstop</groupId>
      <artifactId>consumer-core</artifactId>
    </dependency>
    <!-- Only for TinkCipher. -->
    <dependency>
      <groupId>com.google.crypto.tink</groupId>
      <artifactId>tink</artifactId>
      <optional>true</optional>
    </dependency>
    <!-- The store does not use it. Handlers written against 0.1.0 get it from here, and must compile. -->
    <dependency>
      <groupId>org.jdbi</groupId>
      <artifactId>jdbi3-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <!-- pgjdbc needs it at run time anyway, and javac warns without it. -->
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
