// Extensions that disguise the time zone wrap Date, as simulated clocks do. Expressions know a timestamp by its
// constructor, which must then be the wrapper. Without one this changes nothing.
Date.prototype.constructor = Date;
