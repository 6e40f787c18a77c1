note: Any header but the exact three names is refused.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime,Score
    a.wav,10,11,0.9
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,30,31,POS
official:
  status: rejected
  error: {type: SystemExit, message: 'exit code 1, wrong header'}
