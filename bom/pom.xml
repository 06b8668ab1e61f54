<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing this BOM would import the parent's third-party versions too. -->
  <groupId>dev.backstop</groupId>
  <artifactId>backstop-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <name>Backstop BOM</name>
  <description>One version for all Backstop modules.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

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

  <build>
    <plugins>
      <!-- Nothing to format here, but `mvn spotless:apply` needs the plugin in every module. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
