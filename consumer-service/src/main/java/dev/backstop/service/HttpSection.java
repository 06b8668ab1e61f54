package dev.backstop.service;

import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;

/** The settings under {@code http}. */
final class HttpSection {
  static final SettingSection SECTION = new SettingSection();

  static final Setting<String> HOST =
      SECTION.add(
          Setting.of(
                  "host", String.class, "The address to listen on. Use `0.0.0.0` in a container.")
              .byDefault("127.0.0.1"));

  static final Setting<Integer> PORT =
      SECTION.add(
          Setting.of(
                  "port", Integer.class, "The port to listen on. 0 takes a free one, and logs it.")
              .byDefault(9464)
              .must(
                  port -> port >= 0 && port <= 65_535,
                  "be from 1 to 65535, or 0 for any free port"));

  private HttpSection() {}
}
