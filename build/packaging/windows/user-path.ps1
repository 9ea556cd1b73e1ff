# Puts the folder of claude-utils.cmd on the user's PATH, or takes it off. NSIS itself would cut a long PATH short.
param([switch] $Remove)
$ErrorActionPreference = 'Stop'

$folder = Join-Path $PSScriptRoot 'bin'
# Read unexpanded, so that other entries keep their %VARIABLES%.
$path = (Get-Item 'HKCU:\Environment').GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$entries = @($path -split ';' | Where-Object { $_ -and $_ -ne $folder })
if (-not $Remove) { $entries += $folder }
Set-ItemProperty 'HKCU:\Environment' -Name Path -Type ExpandString -Value ($entries -join ';')
