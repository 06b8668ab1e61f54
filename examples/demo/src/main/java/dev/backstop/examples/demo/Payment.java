package dev.backstop.examples.demo;

import org.jspecify.annotations.Nullable;

/**
 * @param currency euros if absent
 * @param card present if the payment has to be charged first
 */
record Payment(
    String id, String account, long cents, @Nullable String currency, @Nullable String card) {}
