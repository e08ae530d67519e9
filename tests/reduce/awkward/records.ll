; Debug records, which outlive a block that is emptied and then deleted.
define i32 @f(i32 %x, i1 %which) !dbg !3 {
entry:
  br i1 %which, label %more, label %join
more:
    #dbg_value(i32 %x, !5, !DIExpression(), !6)
  %y = add i32 %x, 1
    #dbg_value(i32 %y, !5, !DIExpression(), !6)
  br label %last
last:
    #dbg_value(i32 %y, !5, !DIExpression(), !6)
  br label %join
join:
  %z = phi i32 [ %x, %entry ], [ %y, %last ]
    #dbg_value(i32 %z, !5, !DIExpression(), !6)
  ret i32 %z
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "v", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
