!include WinMessages.nsh

!macro userPath FLAGS
  nsExec::Exec '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -ExecutionPolicy Bypass -File "$INSTDIR\resources\user-path.ps1" ${FLAGS}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro customInstall
  !insertmacro userPath ""
!macroend

!macro customUnInstall
  ${ifNot} ${isUpdated}
    !insertmacro userPath "-Remove"
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "claude-utils-login"
  ${endIf}
!macroend
