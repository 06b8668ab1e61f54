package dev.backstop;

import org.jspecify.annotations.Nullable;

/**
 * What {@link HandlerContext#callOrElse} gave: the dependency's answer or the fallback's.
 *
 * @param <R> the result
 * @param isFallback whether the dependency was unavailable, so that the value is the fallback's
 */
public record CallResult<R extends @Nullable Object>(R value, boolean isFallback) {}
