note: 'Reference has only the shots (as the evaluation release): everything is FP.'
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 0, FP: 1, FN: 0, precision: 1e-05, recall: 1e-05, f-measure: 1e-05}
  per_subset:
    A: {TP: 0, FP: 1, FN: 0, precision: 1e-05, recall: 1e-05, f-measure: 1e-05}
  overall: {precision: 1e-05, recall: 1e-05, fmeasure (percentage): 0.001}
