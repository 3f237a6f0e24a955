/** YAML and {@code --set} assignments to checked, immutable settings. */
package io.tapline.config;
