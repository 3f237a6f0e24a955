/** What a filter is, and the settings that describe one. */
package io.tapline.filter;
