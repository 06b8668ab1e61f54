<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss} %level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <root level="${DEMO_LOG:-OFF}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
