/** JSON records: one parser, and one class for each shape of record. */
package io.tapline.format.json;
