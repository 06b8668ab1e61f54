/**
 * What a handler implements to be configured from a file, and records for making consumers from
 * settings that an application has read itself. Each component of a record is named after the key
 * that docs/settings.md describes, and null keeps that setting's default.
 */
@NullMarked
package dev.backstop.settings;

import org.jspecify.annotations.NullMarked;
