package dev.backstop.triage;

import java.util.List;
import java.util.OptionalLong;

/**
 * Part of a long list.
 *
 * @param next what to ask for to get the next page; empty on the last
 */
public record Page<T>(List<T> items, OptionalLong next) {}
