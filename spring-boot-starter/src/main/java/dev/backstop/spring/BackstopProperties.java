package dev.backstop.spring;

import dev.backstop.settings.ConsumerSettings;
import dev.backstop.settings.StoreSettings;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code backstop.*} properties. META-INF/spring-configuration-metadata.json describes them.
 */
@ConfigurationProperties(prefix = "backstop", ignoreUnknownFields = false)
record BackstopProperties(
    @DefaultValue("true") boolean enabled,
    @DefaultValue("true") boolean autoStartup,
    @DefaultValue StoreSettings store,
    @DefaultValue Map<String, ConsumerSettings> consumers) {}
