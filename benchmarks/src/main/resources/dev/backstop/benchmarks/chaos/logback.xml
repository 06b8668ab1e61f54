<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS,UTC} %-5level [%thread] %logger{0} %msg%n%ex{12}</pattern>
    </encoder>
  </appender>
  <logger name="dev.backstop" level="${chaos.log.backstop:-INFO}"/>
  <root level="${chaos.log.libraries:-WARN}">
    <appender-ref ref="out"/>
  </root>
</configuration>
