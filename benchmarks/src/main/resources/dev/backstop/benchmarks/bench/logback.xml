<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{30} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.backstop" level="WARN"/>
  <root level="ERROR">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
