package dev.backstop.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One checked statement with its arguments, made by the store. */
public record Write(String sql, List<@Nullable Object> args) {}
