<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- The parent of the root pom and of the BOM. It manages no dependency, or the BOM would pass that on. -->
  <groupId>dev.backstop</groupId>
  <artifactId>backstop-packaging</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <name>Backstop packaging</name>
  <description>What every published Backstop artifact has in common.</description>

  <!-- The project has no public address yet. A release is given one: see docs/releasing.md. -->
  <url>${release.url}</url>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <developers>
    <developer>
      <name>The Backstop maintainers</name>
      <url>${release.url}</url>
    </developer>
  </developers>

  <scm child.scm.connection.inherit.append.path="false"
       child.scm.developerConnection.inherit.append.path="false"
       child.scm.url.inherit.append.path="false">
    <connection>scm:git:${release.url}.git</connection>
    <developerConnection>scm:git:${release.url}.git</developerConnection>
    <url>${release.url}</url>
  </scm>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The time of every file in a jar or an archive, so that two builds give the same bytes. -->
    <project.build.outputTimestamp>2026-12-31T00:00:00Z</project.build.outputTimestamp>
    <!-- A module that is not published sets this, and is listed under excludeArtifacts below. -->
    <maven.deploy.skip>false</maven.deploy.skip>
    <assembly.skipAssembly>true</assembly.skipAssembly>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <!-- A module that names this plugin gets an archive, and needs src/main/archive/launcher.conf. -->
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.8.0</version>
          <executions>
            <execution>
              <id>archive</id>
              <phase>package</phase>
              <goals>
                <goal>single</goal>
              </goals>
              <configuration>
                <descriptors>
                  <descriptor>${project.basedir}/../packaging/archive.xml</descriptor>
                </descriptors>
                <tarLongFileMode>gnu</tarLongFileMode>
                <overrideUid>0</overrideUid>
                <overrideGid>0</overrideGid>
                <overrideUserName>root</overrideUserName>
                <overrideGroupName>root</overrideGroupName>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <!-- `mvn spotless:apply` needs the plugin in every module, even one with nothing to format. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The CLI and the service as archives with launchers. -->
    <profile>
      <id>archives</id>
      <properties>
        <assembly.skipAssembly>false</assembly.skipAssembly>
      </properties>
    </profile>

    <!-- The archives, and what Maven Central requires. Only `deploy` uploads anything. -->
    <profile>
      <id>release</id>
      <properties>
        <assembly.skipAssembly>false</assembly.skipAssembly>
        <maven.source.skip>${maven.deploy.skip}</maven.source.skip>
        <maven.javadoc.skip>${maven.deploy.skip}</maven.javadoc.skip>
        <gpg.skip>${maven.deploy.skip}</gpg.skip>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <id>sources</id>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <excludePackageNames>*.internal:*.internal.*:dev.backstop.cli.console:dev.backstop.cli.text</excludePackageNames>
              <doclint>all,-missing,-reference</doclint>
              <!-- The jars have module names, but no module descriptors. -->
              <legacyMode>true</legacyMode>
              <detectOfflineLinks>false</detectOfflineLinks>
              <notimestamp>true</notimestamp>
              <bottom>Licensed under Apache-2.0.</bottom>
              <quiet>true</quiet>
            </configuration>
            <executions>
              <execution>
                <id>javadoc</id>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <!-- A pom is published as it is written, so the address must be written into this one. -->
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>flatten-maven-plugin</artifactId>
            <version>1.8.0</version>
            <inherited>false</inherited>
            <executions>
              <execution>
                <id>write-address</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>flatten</goal>
                </goals>
                <configuration>
                  <flattenMode>ossrh</flattenMode>
                  <updatePomFile>true</updatePomFile>
                  <pomElements>
                    <url>resolve</url>
                    <developers>resolve</developers>
                    <scm>resolve</scm>
                    <properties>keep</properties>
                    <build>keep</build>
                    <profiles>keep</profiles>
                  </pomElements>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <version>3.6.3</version>
            <inherited>false</inherited>
            <executions>
              <execution>
                <id>require-address</id>
                <phase>verify</phase>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireProperty>
                      <property>release.url</property>
                      <message>Maven Central requires the project's address. Pass -Drelease.url=https://HOST/OWNER/REPOSITORY.</message>
                      <regex>https://\S+(?&lt;!/|\.git)</regex>
                      <regexMessage>release.url must be the repository's https:// address, with no / or .git at its end.</regexMessage>
                    </requireProperty>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-gpg-plugin</artifactId>
            <version>3.2.8</version>
            <configuration>
              <!-- Takes the passphrase from the agent or MAVEN_GPG_PASSPHRASE, never from a file of Maven's. -->
              <bestPractices>true</bestPractices>
            </configuration>
            <executions>
              <execution>
                <id>sign</id>
                <goals>
                  <goal>sign</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <!-- Adds the checksums and uploads one bundle, which a person then publishes in the portal. -->
            <groupId>org.sonatype.central</groupId>
            <artifactId>central-publishing-maven-plugin</artifactId>
            <version>0.12.0</version>
            <extensions>true</extensions>
            <configuration>
              <publishingServerId>central</publishingServerId>
              <autoPublish>false</autoPublish>
              <excludeArtifacts>
                <artifact>benchmarks</artifact>
                <artifact>hosts</artifact>
                <artifact>integration-tests</artifact>
                <artifact>demo-example</artifact>
                <artifact>service-example</artifact>
                <artifact>spring-example</artifact>
                <artifact>spring-ledger-example</artifact>
              </excludeArtifacts>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
