# Drops what an older LLVM may not read, or a configuration should decide.
/^(attributes |source_filename|!|;)/d
s/ #[0-9]+( |$)/\1/
s/, !llvm\.loop ![0-9]+//
s/ (captures\(none\)|dead_on_return)//g
